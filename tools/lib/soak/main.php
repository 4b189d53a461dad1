<?php

/**
 * @file
 * Runs tools/soak, or with --check only reads its arguments.
 */

declare(strict_types=1);

use Drucron\Tools\Audit;
use Drucron\Tools\Items;
use Drucron\Tools\Server;
use Drucron\Tools\Site;
use Drucron\Tools\Soak;

require __DIR__ . '/../load/Process.php';
require __DIR__ . '/../load/Site.php';
require __DIR__ . '/../load/drucron_load/src/Journal.php';
require __DIR__ . '/Audit.php';
require __DIR__ . '/Items.php';
require __DIR__ . '/Recovery.php';
require __DIR__ . '/Server.php';
require __DIR__ . '/Soak.php';

$options = ['items' => 100000, 'faults' => 100, 'seed' => 1, 'on' => 'mariadb'];
foreach (array_diff(array_slice($argv, 1), ['--check', '--core', '--atomic', '--kills']) as $argument) {
  $word = strtolower(preg_replace('/[,_ ]/', '', $argument));
  if (!preg_match('/^--(?|(items|faults|seed)=([1-9]\d{0,5})|(on)=(mariadb|pgsql|redis))$/', $word, $match)) {
    fwrite(STDERR, "soak: '$argument' is not --core, --atomic, --kills, --on=mariadb|pgsql|redis, nor --items, --faults or --seed with a number from 1 to 999,999\n");
    exit(2);
  }
  $options[$match[1]] = $match[1] === 'on' ? $match[2] : (int) $match[2];
}
$atomic = in_array('--atomic', $argv, TRUE);
if ($atomic && $options['on'] === 'redis') {
  fwrite(STDERR, "soak: a queue in Redis cannot be atomic\n");
  exit(2);
}
if (in_array('--check', $argv, TRUE)) {
  exit($options['on']);
}

ini_set('memory_limit', '2G');
$site = new Site();
$journal = "$site->dir/journal";
putenv("DRUCRON_LOAD_JOURNAL=$journal");
$soak = new Soak($site, new Server($site), $items = new Items($site, $options['on'] === 'redis'), $options['seed'], in_array('--core', $argv, TRUE), $atomic, in_array('--kills', $argv, TRUE));
if ($atomic) {
  $items->writeRows();
}
$soak->run($options['items'], $options['faults']);

$audit = new Audit($journal, $soak->faults, $soak->stockProcesses);
$kinds = array_count_values(array_column($soak->faults, 'kind'));
ksort($kinds);
printf("On %s, seed %d, %d items, faults: %s\n", $options['on'], $options['seed'], $soak->created, urldecode(http_build_query($kinds, '', ', ')));
$findings = [
  'items lost' => $audit->lost($soak->created, $items->names()),
  'items left unfinished' => $items->names(),
  'items or hooks run by two live, unfrozen processes at once' => $audit->overlaps(),
];
// Work that was rolled back is done again, so only the rows tell of a repeat.
$findings += $atomic
  ? ['items whose row is not there exactly once' => $items->notWrittenOnce($soak->created)]
  : ['faults with more repeats than the bound, or repeats without a fault' => $audit->excessRepeats()];
foreach ($findings as $what => $cases) {
  printf("%6d %s%s\n", count($cases), $what, $cases ? ': ' . implode('; ', array_slice($cases, 0, 5)) : '');
}
printf("%6d hook runs\n%6d repeats in all\n%6d items set aside after being hit again and again, and retried\n", $audit->runsOf('hook'), $audit->repeats(), $soak->setAside);
foreach ($audit->recoveryTimes() as $kind => $times) {
  printf("%6d items in flight at a %s started again after %.1f s (median), %.1f s at most\n", count($times), $kind, array_sum($times[intdiv(count($times), 2)]), array_sum(end($times)));
  $means = array_map(fn (string $part): string => sprintf('%.1f s %s', array_sum(array_column($times, $part)) / count($times), $part), array_keys($times[0]));
  echo str_ends_with($kind, 'any kind') ? '       on average: ' . implode(', ', $means) . "\n" : '';
}
$left = ['* FROM drucron_owner', '* FROM drucron_failure', 'item_id, expire - ' . time() . ' AS held_for FROM queue'];
foreach ($items->names() ? $left : [] as $what) {
  echo 'Still there: ', json_encode($site->query("SELECT $what LIMIT 10")->fetchAll(PDO::FETCH_ASSOC)), "\n";
}
if (array_filter($findings) && !in_array('--core', $argv, TRUE)) {
  copy($journal, $kept = sys_get_temp_dir() . '/drucron-soak-' . getmypid());
  file_put_contents("$kept.faults", implode("\n", array_map(json_encode(...), $soak->faults)));
  copy("$site->dir/load.log", "$kept.log");
  echo "The journal is in $kept, beside the faults and the processes' output.\n";
}
$failed = (bool) array_filter($findings);
echo $failed ? "The audit FAILED.\n" : "The audit passed.\n";
exit($failed ? 3 : 0);
