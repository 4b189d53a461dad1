<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\File;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\JobSettings;

/**
 * A command, as the files define it.
 */
final class Definition {

  public const KEYS = ['label', 'steps', 'env', ...JobSettings::OPTIONS, ...JobSettings::RETRY_OPTIONS];

  /**
   * For people; empty for none.
   */
  public string $label = '';

  /**
   * The defaults of the job's options, as typed.
   *
   * @var array<string, mixed>
   */
  public array $options = [];

  /**
   * What the steps get in their environment.
   *
   * @var array<string, string>
   */
  public array $environment = [];

  /**
   * In their order.
   *
   * @var list<\Drupal\drucron_commands\File\Step>
   */
  public array $steps = [];

  /**
   * The first thing that is wrong, with its place. The command does not run.
   */
  public ?string $mistake = NULL;

  /**
   * Reads what each file says of the command.
   *
   * @phpstan-param list<array{\Drupal\drucron_commands\File\Passage, mixed}> $layers
   * @phpstan-param \Closure(string, mixed): mixed $checkOption
   */
  public function __construct(public readonly string $id, array $layers, \Closure $checkOption) {
    foreach ($layers as [$passage, $values]) {
      if (!is_array($values) || array_is_list($values)) {
        $this->refuse($values instanceof Mistake ? $values : new Mistake($passage->place(), 'A command needs keys such as schedule and steps.'));
        continue;
      }
      foreach ($values as $typed => $value) {
        $key = Passage::key($typed);
        try {
          $this->take($key, $value, $passage, $checkOption);
        }
        catch (InvalidValueException $e) {
          $this->refuse(new Mistake($passage->placeOfKey($key), (in_array($key, self::KEYS, TRUE) ? "$key: " : '') . $e->getMessage()));
        }
        catch (Mistake $e) {
          $this->refuse($e);
        }
      }
    }
    if (!$this->steps) {
      $this->refuse(new Mistake($layers[0][0]->place(), 'The command has no steps.'));
    }
  }

  /**
   * Takes one key.
   */
  private function take(string $key, mixed $value, Passage $passage, \Closure $checkOption): void {
    if ($key === 'label') {
      $this->label = InvalidValueException::unlessText($value ?? '');
    }
    elseif ($key === 'steps') {
      $steps = is_array($value) && array_is_list($value) ? $value : throw new InvalidValueException('Begin each step with a dash, as in "- drush: cache:rebuild".');
      $this->steps = array_map(fn (mixed $step, int $index): Step => Step::read($step, $passage->placeOfStep($index)), $steps, array_keys($steps));
    }
    elseif ($key === 'env') {
      $variables = $value ?? [];
      if (!is_array($variables) || preg_grep('/^[a-z_]\w*$/iD', array_keys($variables), PREG_GREP_INVERT)) {
        throw new InvalidValueException('Give each variable a line of its own, as in "NAME: value".');
      }
      $this->environment = array_map(fn (mixed $text): string => Step::text($text ?? ''), $variables) + $this->environment;
    }
    elseif (in_array($key, self::KEYS, TRUE)) {
      // An empty schedule would have it run with every cron run.
      $checkOption($key, $value ?? throw new InvalidValueException('It has no value.'));
      $this->options[$key] = $value;
    }
    else {
      throw new InvalidValueException('A command has no such key. It has: ' . implode(', ', self::KEYS) . '.');
    }
  }

  /**
   * Notes a mistake, unless there is an earlier one.
   */
  private function refuse(Mistake $mistake): void {
    $this->mistake ??= $mistake->getMessage();
  }

}
