<?php

if (!getenv('DRUCRON_TEST_SOCKET')) {
    die('skip needs a database server of its own: run tools/test phpt');
}

function skip_under_valgrind(string $reason)
{
    if (getenv('DRUCRON_TEST_VALGRIND')) {
        die("skip under Valgrind: $reason");
    }
}
