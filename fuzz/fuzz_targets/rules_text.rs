#![no_main]

cardscript_fuzz::target!(rules_text);
