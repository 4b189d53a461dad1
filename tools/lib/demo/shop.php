<?php

/**
 * @file
 * Makes the booted site a bookshop with a day behind it, and prints a login.
 */

declare(strict_types=1);

use Drupal\drucron\Job\JobSettings;
use Drupal\user\Entity\User;

\Drupal::service('module_installer')->install(['bookshop', 'drucron_ui', 'file', 'node']);
\Drupal::service('theme_installer')->install(['claro']);
\Drupal::configFactory()->getEditable('system.theme')->set('admin', 'claro')->set('default', 'claro')->save();
\Drupal::configFactory()->getEditable('system.site')->set('name', 'Bookshop')->save();
\Drupal::service(JobSettings::class)->save('queue:bookshop:books', ['concurrency' => 2]);
\Drupal::queue('bookshop:parcels')->createItem(['order' => 10482, 'postcode' => 'SW1A 9ZZZ']);

// Orders by day, and an import every six hours.
$samples = \Drupal::database()->insert('drucron_backlog')->fields(['sampled', 'job', 'ready']);
for ($ago = 96; $ago > 0; $ago--) {
  $orders = (int) (max(sin($ago / 15), 0) * random_int(4, 12));
  $import = [0, 900, 2100][$ago % 24] ?? 0;
  $sizes = [
    '' => 0,
    'queue:bookshop:mails' => $orders,
    'queue:bookshop:parcels' => 2 * $orders,
    'queue:bookshop:books' => $ago > 3 ? $import : 0,
    'backlog:books' => $ago > 3 ? 4 * $import : 0,
  ];
  array_map(fn (string $job, int $ready) => $samples->values([time() - 900 * $ago, $job, $ready]), array_keys($sizes), $sizes);
}
$samples->execute();

echo parse_url(user_pass_reset_url(User::load(1)), PHP_URL_PATH), '/login';
