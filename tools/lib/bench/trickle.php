<?php

/**
 * @file
 * Creates $argv[1] items at uneven intervals, and prints when.
 *
 * With them come the nanoseconds that waking the supervisor takes by itself.
 */

declare(strict_types=1);

use Drupal\drucron\Queue\Wake;

mt_srand(1);
$times = $costs = [];
for ($item = 0; $item < $argv[1]; $item++) {
  usleep(mt_rand(100000, 250000));
  \Drupal::database()->query('SELECT 1');
  $started = hrtime(TRUE);
  Wake::supervisor(\Drupal::database(), 'queue:no such queue');
  $costs[] = hrtime(TRUE) - $started;
  usleep(1000);
  $times[] = hrtime(TRUE);
  \Drupal::queue('load:q0')->createItem([$item, 0]);
}
echo json_encode([$times, $costs]);
