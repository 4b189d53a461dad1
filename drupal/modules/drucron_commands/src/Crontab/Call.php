<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Crontab;

use Drupal\drucron_commands\Shell\Token;

/**
 * One program that a crontab's line starts.
 */
final class Call {

  /**
   * The programs that run another one on this host, as this user.
   */
  public const WRAPPERS = '/^(env|nice|ionice|timeout|nohup|flock|chronic|cronic|run-one|php[\d.]*)$/D';

  /**
   * What has a crontab line of its own is often not set to be worked by cron.
   */
  private const IF_OFF = ' If its job is off in drucron:status, turn it on with drucron:enable.';

  /**
   * By a pattern for Drush's commands: what takes their place.
   */
  private const NEEDLESS = [
    'cron|core[:-]cron|drucron:run' => 'drucron runs cron.',
    'queue[:-]run|drucron:drain' => 'drucron works the queues.' . self::IF_OFF,
    'scheduler[:-]cron|sch-cron' => "With drucron_backlogs, drucron does Scheduler's work.",
    'p[:-]queue-work|pqw' => "With drucron_backlogs, drucron works Purge's queue." . self::IF_OFF,
    'advancedqueue(:queue:process)?' => 'With drucron_backlogs, drucron works the queues of Advanced Queue.' . self::IF_OFF,
    'simplenews[:-]spool-send|sn-ss' => "With drucron_backlogs, drucron sends Simplenews's mails.",
    'search-api[:-]index|sapi-i' => 'With drucron_backlogs, drucron keeps the indexes of Search API up to date.' . self::IF_OFF,
    'cron[:-]run|crun' => "drucron runs the jobs. drucron:import-ultimate-cron carries Ultimate Cron's schedules over.",
    'migrate[:-]reset-status|mrs' => 'drucron resets a migration that a job has left.',
  ];

  /**
   * Its words, without the redirections that only keep or drop its messages.
   *
   * @var list<\Drupal\drucron_commands\Shell\Token>
   */
  public array $tokens = [];

  /**
   * Whether its messages went to a file.
   */
  public bool $wasLogged = FALSE;

  /**
   * If it is Drush: its arguments, but for those that pick the site.
   *
   * @var list<string>|null
   */
  public ?array $drush = NULL;

  /**
   * Whether a Drush step with those arguments would do just the same.
   */
  public bool $isPlainDrush = FALSE;

  /**
   * What picks Drush's site: "root", "uri" and "alias", where they are given.
   *
   * @var array<string, string>
   */
  public array $site = [];

  /**
   * Its words as the program gets them, as far as that can be known.
   *
   * @var list<string>
   */
  public array $words = [];

  /**
   * Whether that is all of them, and the shell has no other part in the call.
   */
  public bool $isPlain = TRUE;

  /**
   * Reads the tokens between two of the operators that chain programs.
   *
   * @phpstan-param list<\Drupal\drucron_commands\Shell\Token> $tokens
   * @phpstan-param array<string, string> $variables
   */
  public function __construct(array $tokens, array $variables) {
    while ($token = array_shift($tokens)) {
      $target = $tokens[0]->text ?? '';
      $isLog = preg_match('~\.log\b|/logs?/~i', $target) && !preg_match('/\.(sql|gz|csv|json|xml)\W*$/', $target);
      if ($token->isOperator && preg_match('/^[12&]?>[>&]?$/', $token->text) && ($isLog || preg_match('~^(/dev/null|1|2)$~D', $target))) {
        $this->wasLogged = $this->wasLogged || $isLog;
        array_shift($tokens);
        continue;
      }
      $this->tokens[] = $token;
      foreach ($token->expanded($variables) as $word) {
        $this->words[] = $word->value();
        $this->isPlain = $this->isPlain && $word->isPlain();
      }
    }
    $this->readDrush();
  }

  /**
   * What drucron does in its place, if it makes it needless.
   */
  public function whyNeedless(): ?string {
    if (array_filter($this->tokens, fn (Token $token): bool => $token->isOperator)) {
      return NULL;
    }
    if (preg_grep('/^(wget|curl|lynx)$/D', array_map(basename(...), $this->words)) && preg_grep('~^[^/]*(//[^/]+)?(/[\w-]+)?/(cron\.php|(scheduler/)?cron/[\w-]+$)~D', $this->words)) {
      return 'drucron runs cron, with no request to the web.';
    }
    foreach (self::NEEDLESS as $commands => $why) {
      if (preg_match("/^($commands)$/D", $this->drushWords()[0] ?? '')) {
        return $why;
      }
    }
    return NULL;
  }

  /**
   * Its program or Drush's command. Arguments may be secrets, but for a few.
   */
  public function title(): string {
    $isProgram = fn (string $word): bool => !preg_match(self::WRAPPERS, basename($word)) && !preg_match('/^(-|\d|\w+=|(\S*\/)?(ba)?sh$)|\.lock$/', $word);
    $words = $this->drush === NULL ? [pathinfo((string) current(array_filter($this->words, $isProgram)), PATHINFO_FILENAME)] : $this->drushWords();
    return implode(' ', array_slice($words, 0, preg_match('/^(migrate[:-]import|mim|queue[:-]run)$/D', $words[0] ?? '') ? 2 : 1));
  }

  /**
   * Drush's command and its arguments, without options.
   *
   * @phpstan-return list<string>
   */
  private function drushWords(): array {
    return array_values(preg_grep('/^[^-]/', $this->drush ?? []) ?: []);
  }

  /**
   * Finds Drush at the start, or behind programs that only wrap it.
   */
  private function readDrush(): void {
    $names = array_map(basename(...), $this->words);
    $at = array_key_first(preg_grep('/^drush(\d*|\.php|\.phar)$/D', $names) ?: []);
    if ($at === NULL || ($at > 0 && !preg_match(self::WRAPPERS, $names[0]) && !preg_match('/^\w+=/', $this->words[0]))) {
      return;
    }
    $this->isPlainDrush = $this->isPlain && ($at === 0 || ($at === 1 && preg_match('/^(env|php[\d.]*)$/D', $names[0])));
    $this->drush = [];
    for ($rest = array_slice($this->words, $at + 1); ($word = array_shift($rest)) !== NULL;) {
      if (preg_match('/^(?:(-r|--root)|-l|--uri)(?:=(.*))?$/sD', $word, $found, PREG_UNMATCHED_AS_NULL)) {
        $this->site[$found[1] === NULL ? 'uri' : 'root'] = $found[2] ?? (string) array_shift($rest);
      }
      elseif (str_starts_with($word, '@') && !$this->drushWords()) {
        $this->site += $word === '@self' ? [] : ['alias' => $word];
      }
      else {
        // Older releases take the user as the next word.
        $this->drush[] = $word === '-u' && !$this->drushWords() ? '--user=' . array_shift($rest) : $word;
      }
    }
  }

}
