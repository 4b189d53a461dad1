<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Crontab;

/**
 * Tells which of a crontab's calls of Drush are about this site.
 *
 * The crontab may be from another host, so where all calls name the same site
 * it is taken to be this one, whatever its path and address.
 */
final class Sites {

  /**
   * By "root", "uri" and "alias": the values that calls have, as keys.
   *
   * @var array<string, array<string, true>>
   */
  private array $seen = [];

  /**
   * The same of this site.
   *
   * @var array<string, string>
   */
  private readonly array $own;

  /**
   * Looks at all calls.
   *
   * @phpstan-param list<\Drupal\drucron_commands\Crontab\Chain> $chains
   */
  public function __construct(array $chains, string $projectRoot, string $address) {
    $this->own = self::plain(['root' => $projectRoot, 'uri' => $address]);
    foreach ($chains as $chain) {
      foreach ($chain->calls as $call) {
        foreach (self::of($chain, $call) as $kind => $value) {
          $this->seen[$kind][$value] = TRUE;
        }
      }
    }
  }

  /**
   * Whether a call may be about another site.
   */
  public function isInDoubt(Chain $chain, Call $call): bool {
    foreach (self::of($chain, $call) as $kind => $value) {
      if ($value === '@sites' || (count($this->seen[$kind]) > 1 && $value !== ($this->own[$kind] ?? NULL))) {
        return TRUE;
      }
    }
    return FALSE;
  }

  /**
   * What picks a call's site.
   *
   * @phpstan-return array<string, string>
   */
  private static function of(Chain $chain, Call $call): array {
    $words = implode(' ', $call->words);
    if ($call->drush === NULL) {
      return $call->whyNeedless() !== NULL && preg_match('~https?://[^/\s]+~', $words, $found) ? self::plain(['uri' => $found[0]]) : [];
    }
    $project = preg_match('~(?:^| )(/\S+)/vendor/(bin|drush)/drush~', $words, $found) ? $found[1] : NULL;
    $root = str_starts_with($call->site['root'] ?? '', '/') ? $call->site['root'] : $chain->folder ?? $project;
    return self::plain(array_filter(['root' => $root] + $call->site));
  }

  /**
   * Roots and addresses, without what differs between two ways to name one.
   *
   * @phpstan-param array<string, string> $site
   * @phpstan-return array<string, string>
   */
  private static function plain(array $site): array {
    return (array) preg_replace(['~^https?://~', '~/(web|docroot|htdocs|public_html)/*$|/+$~'], '', $site);
  }

}
