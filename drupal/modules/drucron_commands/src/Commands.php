<?php

declare(strict_types=1);

namespace Drupal\drucron_commands;

use Drupal\drucron\Job\CommandsInterface;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron_commands\File\Catalog;
use Drupal\drucron_commands\File\Definition;
use Drupal\drucron_commands\Run\CommandRunner;
use Symfony\Component\DependencyInjection\Attribute\AutowireServiceClosure;

/**
 * The commands of the project's drucron.yml, and of the site's.
 *
 * They are in no cache, since then a database row could name a program.
 */
final class Commands implements CommandsInterface {

  /**
   * What the files said when they were last read.
   *
   * @var array{array<string, string|false>, \Drupal\drucron_commands\File\Catalog}|null
   */
  private ?array $known = NULL;

  public function __construct(
    private readonly string $root,
    private readonly string $sitePath,
    private readonly JobSettings $settings,
    #[AutowireServiceClosure(CommandRunner::class)]
    private readonly \Closure $runner,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function version(): string {
    return hash('xxh128', serialize($this->texts()));
  }

  /**
   * {@inheritdoc}
   */
  public function all(): array {
    return array_map(fn (Definition $command): array => [
      'label' => $command->label,
      'defaults' => $command->options,
      'mistake' => $command->mistake,
      'run' => fn () => ($this->runner)()->run($command, $this->projectRoot()),
    ], $this->catalog()->commands);
  }

  /**
   * What the files say now.
   */
  public function catalog(): Catalog {
    $texts = $this->texts();
    if ($this->known === NULL || $this->known[0] !== $texts) {
      $this->known = [$texts, new Catalog($texts, $this->settings->parse(...))];
    }
    return $this->known[1];
  }

  /**
   * The folder with composer.json: Drupal's root, or one not far above it.
   */
  public function projectRoot(): string {
    foreach ([$this->root, dirname($this->root), dirname($this->root, 2)] as $folder) {
      if (@is_file("$folder/composer.json")) {
        return $folder;
      }
    }
    return $this->root;
  }

  /**
   * The files that exist, by the name that people know. FALSE if unreadable.
   *
   * @phpstan-return array<string, string|false>
   */
  private function texts(): array {
    clearstatcache();
    $paths = [
      'drucron.yml' => "{$this->projectRoot()}/drucron.yml",
      "$this->sitePath/drucron.yml" => "$this->root/$this->sitePath/drucron.yml",
    ];
    return @array_map(file_get_contents(...), array_filter($paths, is_file(...)));
  }

}
