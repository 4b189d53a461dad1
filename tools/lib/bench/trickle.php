<?php

/**
 * @file
 * Creates $argv[1] items at uneven intervals, and prints when.
 */

declare(strict_types=1);

mt_srand(1);
$times = [];
for ($item = 0; $item < $argv[1]; $item++) {
  usleep(mt_rand(100000, 250000));
  $times[] = hrtime(TRUE);
  \Drupal::queue('load:q0')->createItem([$item, 0]);
}
echo json_encode($times);
