<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Crontab;

use Drupal\drucron_commands\Shell\Token;

/**
 * The command of a crontab's line, as programs that run one after the other.
 */
final class Chain {

  /**
   * Words that change the shell, or after which && means something else.
   */
  private const SHELL_WORDS = '/^(\.|source|export|set|unset|umask|ulimit|alias|exec|eval|exit|trap|cd|pushd|if|for|while|until|case|test|\[\[?|\{|!|\w+=.*)$/sD';

  /**
   * What the shell got, once cron had dealt with the percent signs.
   */
  public string $line;

  /**
   * Whether cron cut the line at a percent sign, so that it never worked.
   */
  public bool $wasCut = FALSE;

  /**
   * Its programs. None if the line cannot safely be taken apart.
   *
   * @var list<\Drupal\drucron_commands\Crontab\Call>
   */
  public array $calls = [];

  /**
   * Whether they are joined by semicolons, so that a failure stops nothing.
   */
  public bool $goesOnAfterFailure = FALSE;

  /**
   * The folder that it changes to first.
   */
  public ?string $folder = NULL;

  /**
   * The crontab's variables, and those that the line exports first.
   *
   * @var array<string, string>
   */
  public array $variables;

  /**
   * The lock files that it takes.
   *
   * @var list<string>
   */
  public array $locks = [];

  /**
   * Reads an entry.
   *
   * @phpstan-param list<string> $sharedLocks
   *   The lock files that other lines take too, and that must therefore stay.
   */
  public function __construct(Entry $entry, private readonly array $sharedLocks = []) {
    $this->variables = $entry->variables;
    $lines = str_replace('\%', '%', preg_split('/(?<!\\\\)%/', $entry->command) ?: ['']);
    $this->line = trim((string) array_shift($lines));
    $tokens = Token::split($this->line);
    if ($lines && $tokens === NULL) {
      [$this->line, $this->wasCut] = [str_replace('\%', '%', $entry->command), TRUE];
    }
    elseif ($lines && !str_contains($this->line, ' #')) {
      // What follows a percent sign is the program's input.
      $this->line = "printf '%s\\n' " . implode(' ', array_map(Token::quote(...), $lines)) . " | ($this->line)";
    }
    elseif ($tokens) {
      $this->calls = $this->takeApart($tokens) ?? [];
      $this->variables = $this->calls ? $this->variables : $entry->variables;
    }
  }

  /**
   * The calls, or NULL where the tokens are more than a plain chain.
   *
   * @phpstan-param list<\Drupal\drucron_commands\Shell\Token> $tokens
   * @phpstan-return list<\Drupal\drucron_commands\Crontab\Call>|null
   */
  private function takeApart(array $tokens): ?array {
    $texts = array_column($tokens, 'text');
    // The history takes the place of the system's log.
    $pipe = array_search('|', $texts, TRUE);
    if ($pipe && basename($texts[$pipe + 1] ?? '') === 'logger' && !preg_grep('/^[|&;]+$/', array_slice($texts, $pipe + 1))) {
      $tokens = array_slice($tokens, 0, $pipe);
    }
    $calls = $joints = $part = [];
    while (($token = array_shift($tokens)) || $part) {
      if ($token?->isOperator && !preg_match('/^(&&|;|[\d&]?[<>].*)$/', $token->text)) {
        return NULL;
      }
      if ($token !== NULL && !in_array($token->text, ['&&', ';'], TRUE)) {
        $part[] = $token;
        continue;
      }
      $call = $this->withoutLock(new Call($part, $this->variables), $token === NULL && !in_array(';', $joints, TRUE), $tokens);
      $part = [];
      if ($call === NULL || (!$calls && $this->takePreparation($call))) {
        continue;
      }
      if (preg_match(self::SHELL_WORDS, $call->words[0] ?? '!') && $call->drush === NULL) {
        return NULL;
      }
      $calls[] = $call;
      $joints[] = $tokens ? $token?->text : NULL;
    }
    $this->goesOnAfterFailure = in_array(';', $joints, TRUE);
    return $this->goesOnAfterFailure && in_array('&&', $joints, TRUE) ? NULL : $calls;
  }

  /**
   * A call without its flock, since a command never runs beside itself.
   *
   * @param \Drupal\drucron_commands\Crontab\Call $call
   *   The call.
   * @param bool $isLast
   *   Whether it ends a chain of &&.
   * @param list<\Drupal\drucron_commands\Shell\Token> $rest
   *   Gets the tokens of "flock -c", in which case the result is NULL.
   */
  private function withoutLock(Call $call, bool $isLast, array &$rest): ?Call {
    $tokens = $call->tokens;
    if (basename(array_shift($tokens)?->value() ?? '') !== 'flock') {
      return $call;
    }
    while (str_starts_with($lock = (string) array_shift($tokens)?->value(), '-')) {
      array_splice($tokens, 0, (int) preg_match('/^(-[a-z]*[wE]|--(wait|timeout|conflict-exit-code))$/D', $lock));
    }
    $this->locks[] = $lock;
    if (!$tokens || in_array($lock, $this->sharedLocks, TRUE)) {
      return $call;
    }
    if (!in_array($tokens[0]->text, ['-c', '--command'], TRUE)) {
      $inner = new Call($tokens, $this->variables);
      $inner->wasLogged = $call->wasLogged;
      return $inner;
    }
    $rest = $isLast && count($tokens) === 2 && $tokens[1]->isPlain() ? Token::split($tokens[1]->value()) ?? $rest : $rest;
    return $isLast && $rest ? NULL : $call;
  }

  /**
   * Takes a "cd" or an "export" at the start. FALSE for any other call.
   */
  private function takePreparation(Call $call): bool {
    if (!$call->isPlain || count($call->words) !== 2) {
      return FALSE;
    }
    [$word, $argument] = $call->words;
    if ($word === 'cd' && $this->folder === NULL) {
      $this->folder = $argument;
      return TRUE;
    }
    if ($word === 'export' && preg_match('/^([a-z_]\w*)=(.*)$/isD', $argument, $found)) {
      $this->variables[$found[1]] = $found[2];
      return TRUE;
    }
    return FALSE;
  }

}
