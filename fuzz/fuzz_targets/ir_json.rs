#![no_main]

cardscript_fuzz::target!(ir_json);
