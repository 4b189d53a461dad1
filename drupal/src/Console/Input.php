<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\drucron\Duration;
use Drupal\drucron\InvalidValueException;
use Symfony\Component\Console\Input\InputInterface;

/**
 * A command's arguments and options. A wrong one throws, with its name.
 */
final class Input {

  public function __construct(public readonly InputInterface $raw) {}

  /**
   * An argument, or NULL if it was left out.
   */
  public function argument(string $name): ?string {
    return $this->raw->getArgument($name);
  }

  /**
   * The values of an argument that takes several.
   *
   * @phpstan-return list<string>
   */
  public function arguments(string $name): array {
    return array_values($this->raw->getArgument($name));
  }

  /**
   * Whether an option without a value was given.
   */
  public function flag(string $option): bool {
    return (bool) $this->raw->getOption($option);
  }

  /**
   * An option as text.
   */
  public function text(string $option): ?string {
    return $this->read($option, strval(...));
  }

  /**
   * An option as a whole number in a range.
   */
  public function integer(string $option, int $least, int $most): ?int {
    return $this->read($option, fn (mixed $value): int => InvalidValueException::unlessInteger($value, $least, $most));
  }

  /**
   * An option as a duration, in seconds.
   */
  public function seconds(string $option): ?float {
    return $this->read($option, Duration::seconds(...));
  }

  /**
   * An option through a parser, or NULL if it has no value.
   *
   * @template T
   *
   * @phpstan-param \Closure(mixed): T $parse
   * @phpstan-return T|null
   */
  public function read(string $option, \Closure $parse): mixed {
    $value = $this->raw->getOption($option);
    try {
      return $value === NULL ? NULL : $parse($value);
    }
    catch (InvalidValueException $e) {
      throw new InvalidValueException("--$option: {$e->getMessage()}", 0, $e);
    }
  }

}
