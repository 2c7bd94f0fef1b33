#![no_main]

cardscript_fuzz::target!(bundle);
