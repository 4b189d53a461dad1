<?php

// What every test starts with: the helpers, and an empty database of its own.

require __DIR__ . '/checks.inc';
require __DIR__ . '/processes.inc';
require __DIR__ . '/database.inc';
require __DIR__ . '/application.inc';

create_database();
