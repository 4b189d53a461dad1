<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Crontab;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Schedule\Schedule;
use Drupal\drucron\Text;
use Drupal\drucron_commands\File\Definition;
use Drupal\drucron_commands\Shell\Token;
use Symfony\Component\Yaml\Yaml;

/**
 * The drucron.yml for a crontab, with a comment on each of its lines.
 */
final class Translation {

  /**
   * The variables that only cron itself reads.
   */
  private const OF_CRON = ['MAILTO', 'MAILFROM', 'CRON_TZ', 'RANDOM_DELAY', 'CONTENT_TYPE', 'CONTENT_TRANSFER_ENCODING'];

  /**
   * The lines of the file.
   *
   * @var list<string>
   */
  public array $lines = [];

  /**
   * The names that commands have, or cannot have.
   *
   * @var list<string>
   */
  private array $names = Definition::KEYS;

  /**
   * Which calls are about this site.
   */
  private readonly Sites $sites;

  public function __construct(Crontab $crontab, private readonly string $projectRoot, string $address, \DateTimeZone $zone) {
    $locks = array_merge(...array_map(fn (Entry $entry): array => array_unique((new Chain($entry))->locks), $crontab->entries));
    $shared = array_values(array_diff_key($locks, array_unique($locks)));
    $chains = array_map(fn (Entry $entry): Chain => new Chain($entry, $shared), $crontab->entries);
    $this->sites = new Sites($chains, $projectRoot, $address);

    $this->comment('', array_filter([
      'Keep drucron:work running, or leave one line in the crontab that starts drucron:run every minute.',
      "Schedules go by the site's time zone, {$zone->getName()}. If cron went by another, give each command a timezone.",
      "Shell steps start in the project's root, where cron started in the user's home.",
      $crontab->hasUsers ? 'The word after each schedule was taken for a user. If it is none, add --no-users.' : NULL,
      array_filter(array_column(array_column($crontab->entries, 'variables'), 'MAILTO')) ? 'In place of MAILTO, drucron_alerts mails you when a job fails.' : NULL,
    ]));
    $this->lines[] = 'commands:';
    array_map($this->add(...), $crontab->entries, $chains);
  }

  /**
   * Adds a line's command, or says why it has none.
   */
  private function add(Entry $entry, Chain $chain): void {
    $leftOut = self::whyUnfit($entry, $chain) ?? $this->whyNeedless($chain);
    if ($leftOut !== NULL) {
      $this->comment('  ', ["Line $entry->number $leftOut"]);
      return;
    }
    $steps = array_map(fn (Call $call): array => $this->step($chain, $call), $chain->calls) ?: [['shell' => $chain->line]];
    $this->comment('  ', ["Line $entry->number.", ...$this->remarks($entry, $chain)]);
    $command = array_filter([
      'label' => $entry->comment,
      'enabled' => $chain->wasCut ? FALSE : NULL,
      'schedule' => $entry->schedule,
      'timezone' => $entry->variables['CRON_TZ'] ?? NULL,
      'env' => array_diff_key($chain->variables, array_flip(self::OF_CRON)),
    ], fn (mixed $value): bool => $value || $value === FALSE);
    $this->lines[] = '  ' . Yaml::dump($this->name($chain)) . ':';
    $this->indent('    ', Yaml::dump($command, 2, 2) . 'steps:');
    foreach ($steps as $index => $step) {
      $step += $chain->goesOnAfterFailure && $index < count($steps) - 1 ? ['allow_failure' => TRUE] : [];
      $this->indent('      ', '- ' . str_replace("\n", "\n  ", rtrim(Yaml::dump($step))));
    }
  }

  /**
   * Why a line can be no command. The line is not quoted: it may have a key.
   */
  private static function whyUnfit(Entry $entry, Chain $chain): ?string {
    if (strtolower($entry->schedule) === '@reboot') {
      return 'stays in the crontab: drucron has no @reboot.';
    }
    try {
      Schedule::parse($entry->schedule, new \DateTimeZone('UTC'));
    }
    catch (InvalidValueException) {
      return 'was not understood: it does not begin with a schedule.';
    }
    return match (TRUE) {
      $chain->line === '' => 'was not understood: it has no command.',
      (bool) preg_match('~^[*?][*\d,/-]*\s~', $chain->line) => 'was not understood: its schedule has more than five fields.',
      !mb_check_encoding(implode('', [$chain->line, ...$chain->variables]), 'UTF-8') => 'was not understood: it is not UTF-8 text.',
      default => NULL,
    };
  }

  /**
   * What drucron does in place of a whole line, if so.
   */
  private function whyNeedless(Chain $chain): ?string {
    $reasons = array_map(fn (Call $call): ?string => $this->sites->isInDoubt($chain, $call) ? NULL : $call->whyNeedless(), $chain->calls);
    $alias = current(array_column(array_column($chain->calls, 'site'), 'alias'));
    $names = implode(', ', array_map(fn (Call $call): string => $call->title(), $chain->calls));
    return !$reasons || in_array(NULL, $reasons, TRUE) ? NULL : "($names) is needless" . ($alias ? ", if $alias is this site" : '') . '. ' . implode(' ', array_unique($reasons));
  }

  /**
   * The step for a call.
   *
   * @phpstan-return array<string, string>
   */
  private function step(Chain $chain, Call $call): array {
    if ($call->isPlainDrush && $call->drush && !isset($call->site['alias']) && !$this->sites->isInDoubt($chain, $call)) {
      return ['drush' => implode(' ', array_map(Token::quote(...), $call->drush))];
    }
    $staysHere = $chain->folder === NULL || rtrim($chain->folder, '/') === $this->projectRoot;
    // Or Drush would give the other site this one's address.
    $isElsewhere = $call->drush !== NULL && !isset($call->site['uri']) && $this->sites->isInDoubt($chain, $call);
    return ['shell' => ($isElsewhere ? 'unset DRUSH_OPTIONS_URI; ' : '') . ($staysHere ? '' : 'cd ' . Token::quote($chain->folder) . ' && ') . Token::join($call->tokens)];
  }

  /**
   * What to check in a command.
   *
   * @phpstan-return list<string>
   */
  private function remarks(Entry $entry, Chain $chain): array {
    $remarks = [
      $entry->user === NULL ? NULL : "It ran as $entry->user, and now runs as the user that runs drucron.",
      $chain->wasCut ? 'Cron cut it off at the %, so it cannot have worked. Check it, and then turn it on.' : NULL,
      $chain->calls ? NULL : 'It is more than a chain of programs, and stays as it was.',
    ];
    foreach ($chain->calls as $call) {
      $isOwn = !$this->sites->isInDoubt($chain, $call);
      $remarks[] = $call->wasLogged ? 'Its output goes to the history, in place of the log file.' : NULL;
      $remarks[] = $isOwn && !isset($call->site['alias']) ? NULL : 'It may be about another site, and so is a shell step.';
      $remarks[] = $isOwn && $call->whyNeedless() !== NULL ? "A step may be needless. {$call->whyNeedless()}" : NULL;
    }
    return array_values(array_unique(array_filter($remarks)));
  }

  /**
   * A name that no other command has.
   */
  private function name(Chain $chain): string {
    $calls = array_filter($chain->calls, fn (Call $call): bool => $call->whyNeedless() === NULL) ?: $chain->calls;
    $name = $base = substr(trim((string) preg_replace('/[^a-z0-9]+/', '_', strtolower($calls ? reset($calls)->title() : '')), '_'), 0, 50) ?: 'shell';
    for ($number = 2; in_array($name, $this->names, TRUE); $number++) {
      $name = "{$base}_$number";
    }
    return $this->names[] = $name;
  }

  /**
   * Adds comments.
   *
   * @phpstan-param array<string> $texts
   */
  private function comment(string $indent, array $texts): void {
    $this->indent("$indent# ", implode("\n", array_map(Text::visible(...), $texts)));
  }

  /**
   * Adds lines.
   */
  private function indent(string $indent, string $text): void {
    array_push($this->lines, ...array_map(fn (string $line): string => $indent . $line, explode("\n", $text)));
  }

}
