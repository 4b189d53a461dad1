<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Crontab;

/**
 * The entries of a crontab, as cron divides them.
 */
final class Crontab {

  private const USERS = '/^(root|www(-data|run)?|apache2?|nginx|httpd?|nobody|aegir|deploy|ubuntu|ec2-user|vagrant)$/D';
  private const PROGRAMS = '/^(cd|drush\d*|flock|php[\d.]*|wget|curl)$/D';
  private const STARTERS = '/^(sh|bash|exec|time|sudo|test|source|export|ssh|docker|ddev|lando|fin|terminus)$/D';

  /**
   * In the order of the file.
   *
   * @var list<\Drupal\drucron_commands\Crontab\Entry>
   */
  public array $entries = [];

  /**
   * Whether a user's name follows each schedule, as in /etc/crontab.
   */
  public readonly bool $hasUsers;

  /**
   * Reads the text. Where $hasUsers is NULL, the lines decide that.
   */
  public function __construct(string $text, ?bool $hasUsers) {
    $variables = [];
    $comment = '';
    $text = strtr($text, ["\u{FEFF}" => '', "\u{A0}" => ' ']);
    foreach (array_map(trim(...), preg_split('/\r\n|\r|\n/', $text) ?: []) as $index => $line) {
      if (preg_match('/^([a-z_]\w*)\s*=\s*(["\']?)(.*)\2$/iD', $line, $found)) {
        $variables[$found[1]] = $found[3];
      }
      elseif ($line !== '' && $line[0] !== '#') {
        preg_match('/^(@\S+|\S+(?:\s+\S+){0,4})\s*(.*)$/sD', $line, $found);
        $this->entries[] = new Entry($index + 1, $comment, $variables, (string) preg_replace('/\s+/', ' ', $found[1] ?? ''), $found[2] ?? '');
      }
      // Not the head of the columns, nor an entry that has been turned off.
      $comment = preg_match('/^#+\s*(?!m(in\w*)?\s+h|[\d*,\/-]+\s+[\d*])(\pL.{0,99})$/iuD', $line, $found) ? $found[2] : '';
    }
    $this->hasUsers = $hasUsers ?? $this->seemsToHaveUsers();
    foreach ($this->hasUsers ? $this->entries : [] as $entry) {
      [$entry->user, $entry->command] = (preg_split('/\s+/', $entry->command, 2) ?: []) + ['', ''];
    }
  }

  /**
   * Whether every command could begin with a user, and one clearly does.
   */
  private function seemsToHaveUsers(): bool {
    $isClear = FALSE;
    foreach (array_filter(array_column($this->entries, 'command')) as $command) {
      [$first, $second] = (preg_split('/\s+/', $command) ?: []) + ['', ''];
      $isProgram = preg_match(self::PROGRAMS, $first) || preg_match(self::STARTERS, $first) || preg_match(Call::WRAPPERS, $first);
      if ($isProgram || $second === '' || !preg_match('/^[a-z_][\w-]*$/iD', $first)) {
        return FALSE;
      }
      $isClear = $isClear || preg_match(self::USERS, $first) || preg_match(self::PROGRAMS, basename($second));
    }
    return $isClear;
  }

}
