i32 socket rx, tx;
i32 total;
forever { total <+- rx[];  tx[] <- total; }
