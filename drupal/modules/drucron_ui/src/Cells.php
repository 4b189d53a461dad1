<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\Core\Url;
use Drupal\drucron\Text;
use Symfony\Component\HttpFoundation\Request;

/**
 * The pieces that the pages share. Whatever text they get stays text.
 */
final class Cells {

  /**
   * A page, which is never cached.
   *
   * @phpstan-param array<mixed> $content
   *
   * @phpstan-return array<string, mixed>
   */
  public static function page(array $content): array {
    return [
      'page' => ['#type' => 'container', '#attributes' => ['class' => ['drucron', 'drucron-page']]] + $content,
      '#attached' => ['library' => ['drucron_ui/pages']],
      '#cache' => ['max-age' => 0],
    ];
  }

  /**
   * A part of a page that keeps its place when the parts before it change.
   *
   * @phpstan-param array<mixed> $content
   *
   * @phpstan-return array<string, mixed>
   */
  public static function part(string $name, array $content): array {
    return ['#type' => 'container', '#attributes' => ['data-key' => $name], 'content' => $content];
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
        'text' => is_string($text) ? implode("\n", array_map(Text::visible(...), explode("\n", $text))) : $text,
      ],
    ];
  }

  /**
   * An outcome or a state, in its colour.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function badge(string $state): array {
    return self::tag('span', match ($state) {
      'succeeded' => new TranslatableMarkup('succeeded'),
      'failed' => new TranslatableMarkup('failed'),
      'partly done' => new TranslatableMarkup('partly done'),
      'died' => new TranslatableMarkup('died'),
      'killed' => new TranslatableMarkup('killed'),
      'suspended' => new TranslatableMarkup('suspended'),
      'interrupted' => new TranslatableMarkup('interrupted'),
      'ready' => new TranslatableMarkup('ready'),
      'leased' => new TranslatableMarkup('leased'),
      'delayed' => new TranslatableMarkup('delayed'),
      'failing' => new TranslatableMarkup('failing'),
      'suspect' => new TranslatableMarkup('suspect'),
      'cli' => new TranslatableMarkup('for the command line'),
      'aside' => new TranslatableMarkup('set aside'),
      default => $state,
    }, $state === '-' ? '' : 'drucron-badge drucron--' . strtr($state, ' ', '-'));
  }

  /**
   * A table cell of one of the kinds "text", "short" and "number".
   *
   * @phpstan-param array<string, mixed>|string|\Stringable $content
   *
   * @phpstan-return array<string, mixed>
   */
  public static function cell(string $kind, array|string|\Stringable $content): array {
    return ['data' => is_string($content) ? Text::visible($content) : $content, 'class' => ["drucron-$kind"]];
  }

  /**
   * A column's header, where a narrow screen leaves the column out.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function optional(string|\Stringable $label, string $kind = 'short'): array {
    return ['data' => $label, 'class' => ["drucron-$kind", 'priority-low']];
  }

  /**
   * A field that puts what is typed into the page's address, under its name.
   *
   * @phpstan-param array<string, string> $kept
   *   What else stays in the address.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function search(string $name, string $typed, \Stringable $label, \Stringable $button, string $id, array $kept = []): array {
    return [
      '#type' => 'inline_template',
      '#template' => '<form action="#{{ id }}" class="drucron-actions"><label for="{{ id }}">{{ label }}</label><input id="{{ id }}" class="form-element" type="search" name="{{ name }}" value="{{ typed }}"><input type="submit" class="button button--small" value="{{ button }}">{% for key, value in kept %}<input type="hidden" name="{{ key }}" value="{{ value }}">{% endfor %}</form>',
      '#context' => compact('name', 'typed', 'label', 'button', 'id', 'kept'),
    ];
  }

  /**
   * What was typed into such a field.
   */
  public static function typed(Request $request, string $name): string {
    $typed = $request->query->all()[$name] ?? '';
    return is_string($typed) ? trim(mb_scrub($typed)) : '';
  }

  /**
   * The first rows of a long table, and a link that shows all under a name.
   *
   * @template T
   *
   * @phpstan-param array<T> $rows
   * @phpstan-return array{array<T>, array<string, mixed>}
   */
  public static function first(int $most, array $rows, string $name, Request $request): array {
    if (count($rows) <= $most || self::typed($request, 'all') === $name) {
      return [$rows, []];
    }
    $url = Url::fromRoute('<current>', [], [
      'query' => ['all' => $name] + $request->query->all(),
      'fragment' => "drucron-$name",
    ]);
    $text = new TranslatableMarkup('These are the first @most. Show all @count', [
      '@most' => $most,
      '@count' => number_format(count($rows)),
    ]);
    return [
      array_slice($rows, 0, $most, TRUE),
      ['#prefix' => '<p>', '#suffix' => '</p>'] + self::link((string) $text, $url),
    ];
  }

  /**
   * A row of labelled figures.
   *
   * @phpstan-param list<array{\Stringable, array<string, mixed>|string}> $facts
   *
   * @phpstan-return array<string, mixed>
   */
  public static function facts(array $facts): array {
    return self::part('facts', [
      '#theme' => 'drucron_facts',
      '#facts' => array_map(fn (array $fact): array => [
        $fact[0],
        is_string($fact[1]) ? Text::visible($fact[1]) : $fact[1],
      ], $facts),
    ]);
  }

  /**
   * The address of a job's page.
   */
  public static function jobUrl(string $id): Url {
    return Url::fromRoute('drucron_ui.job', ['job' => self::toPath($id)]);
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
   * The address of a queue's page, or of one below it.
   */
  public static function queueUrl(string $name, string $page = 'queue'): Url {
    return Url::fromRoute("drucron_ui.$page", ['queue' => self::toPath($name)]);
  }

  /**
   * The address of an item's page.
   */
  public static function itemUrl(string $queue, string $id): Url {
    return self::queueUrl($queue, 'item')->setRouteParameter('item', self::toPath($id));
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
  public static function toPath(string $name): string {
    return $name === '' ? '~' : (string) preg_replace_callback('/[^A-Za-z0-9_:-]/', fn (array $byte): string => '~' . bin2hex($byte[0]), $name);
  }

  /**
   * A link with a job's name, and its id below it.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function named(string $name, string $id, Url $url): array {
    return ['name' => self::link($name, $url), 'id' => self::tag('div', $id, 'drucron-quiet')];
  }

  /**
   * A link.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function link(string $text, Url $url): array {
    return ['#type' => 'link', '#title' => Text::visible($text), '#url' => $url];
  }

}
