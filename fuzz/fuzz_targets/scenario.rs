#![no_main]

cardscript_fuzz::target!(scenario);
