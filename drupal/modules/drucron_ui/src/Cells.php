<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Core\Url;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Status\Finding;

/**
 * The pieces that the pages share. Whatever text they get stays text.
 */
final class Cells {

  /**
   * A page, which is never cached.
   *
   * @phpstan-param array<string, mixed> $content
   *
   * @phpstan-return array<string, mixed>
   */
  public static function page(array $content): array {
    return [
      'page' => ['#type' => 'container', '#attributes' => ['class' => ['drucron']]] + $content,
      '#attached' => ['library' => ['drucron_ui/pages']],
      '#cache' => ['max-age' => 0],
    ];
  }

  /**
   * A heading.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function heading(\Stringable $text): array {
    return self::tag('h2', $text);
  }

  /**
   * An element with text in it, in which control characters can be seen.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function tag(string $tag, string|\Stringable $text, string $class = ''): array {
    return [
      '#type' => 'inline_template',
      '#template' => '<{{ tag }} class="{{ class }}">{{ text }}</{{ tag }}>',
      '#context' => [
        'tag' => $tag,
        'class' => $class,
        'text' => is_string($text) ? implode("\n", array_map(Output::visible(...), explode("\n", $text))) : $text,
      ],
    ];
  }

  /**
   * An outcome or a state, in its colour.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function badge(string $state): array {
    return self::tag('span', $state, $state === '-' ? '' : "drucron-badge drucron--$state");
  }

  /**
   * A table cell of one of the kinds "text", "short" and "number".
   *
   * @phpstan-param array<string, mixed>|string|\Stringable $content
   *
   * @phpstan-return array<string, mixed>
   */
  public static function cell(string $kind, array|string|\Stringable $content): array {
    return ['data' => is_string($content) ? Output::visible($content) : $content, 'class' => ["drucron-$kind"]];
  }

  /**
   * A row of labelled figures.
   *
   * @phpstan-param list<array{\Stringable, array<string, mixed>|string}> $facts
   *
   * @phpstan-return array<string, mixed>
   */
  public static function facts(array $facts): array {
    return [
      '#theme' => 'drucron_facts',
      '#facts' => array_map(fn (array $fact): array => [
        $fact[0],
        is_string($fact[1]) ? Output::visible($fact[1]) : $fact[1],
      ], $facts),
    ];
  }

  /**
   * Findings, each with a link to the page on which to deal with it.
   *
   * @param array<\Drupal\drucron\Status\Finding> $findings
   *   The worst first.
   * @param \Stringable|null $healthy
   *   What to say when there are none.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function findings(array $findings, ?\Stringable $healthy = NULL): array {
    return [
      '#theme' => 'drucron_findings',
      '#healthy' => $healthy,
      '#findings' => array_map(fn (Finding $finding): array => [
        'severity' => $finding->severity->value,
        'link' => match (TRUE) {
          $finding->job === NULL => NULL,
          in_array($finding->code, ['poison-item', 'unworked-queue'], TRUE) => self::queueLink(substr($finding->job, strlen(Job::QUEUE_PREFIX))),
          default => self::jobLink($finding->job),
        },
      ] + array_map(Output::visible(...), array_filter(get_object_vars($finding), is_string(...))), array_values($findings)),
    ];
  }

  /**
   * A link to a job's page.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function jobLink(string $id): array {
    return self::link($id, Url::fromRoute('drucron_ui.job', ['job' => self::toPath($id)]));
  }

  /**
   * A link to a queue's page.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function queueLink(string $name): array {
    return self::link($name, self::queueUrl($name));
  }

  /**
   * The address of a queue's page.
   */
  public static function queueUrl(string $name): Url {
    return Url::fromRoute('drucron_ui.queue', ['queue' => self::toPath($name)]);
  }

  /**
   * The name that a part of a path stands for.
   */
  public static function fromPath(string $part): string {
    return $part === '~' ? '' : rawurldecode(strtr($part, '~', '%'));
  }

  /**
   * Any name as one part of a path. Web servers treat "/" and "." specially.
   */
  private static function toPath(string $name): string {
    return $name === '' ? '~' : (string) preg_replace_callback('/[^A-Za-z0-9_:-]/', fn (array $byte): string => '~' . bin2hex($byte[0]), $name);
  }

  /**
   * A link.
   *
   * @phpstan-return array<string, mixed>
   */
  private static function link(string $text, Url $url): array {
    return ['#type' => 'link', '#title' => Output::visible($text), '#url' => $url];
  }

}
