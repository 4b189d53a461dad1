<?php

declare(strict_types=1);

namespace Drupal\drucron\Multisite;

use Drupal\drucron\InvalidValueException;
use Symfony\Component\Filesystem\Path;
use Symfony\Component\HttpFoundation\Request;

/**
 * Finds the sites that --sites means, and boots none.
 */
final class Sites {

  /**
   * What people leave around a name or an address.
   */
  private const PADDING = '\s\p{Z}\x{200B}\x{FEFF}"\',;';

  /**
   * The sites as they are now, in the order of their names.
   *
   * @param string $root
   *   Drupal's root.
   * @param string $typed
   *   "all", names, patterns and addresses with commas between; or "@FILE".
   * @param bool $strict
   *   Whether it is a mistake if a name or a file gives no site.
   * @param string|null $here
   *   The folder in which the command was given.
   *
   * @phpstan-return array<array-key, \Drupal\drucron\Multisite\Site>
   *   By name, which PHP turns into a number if it is one.
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public static function select(string $root, string $typed, bool $strict = TRUE, ?string $here = NULL): array {
    clearstatcache(TRUE);
    $typed = self::trim($typed);
    $sites = str_starts_with($typed, '@') ? self::listed(Path::makeAbsolute(self::trim(substr($typed, 1)), $here ?? (string) getcwd())) : self::named($root, $typed, $strict);
    if (!$sites && $strict) {
      throw new InvalidValueException(substr($typed, 1) . ' lists no site.');
    }
    ksort($sites, SORT_NATURAL);
    return $sites;
  }

  /**
   * The names that lead to each site's folder, the best address first.
   *
   * @phpstan-return array<array-key, list<string>>
   */
  public static function folders(string $root): array {
    $aliases = array_filter(self::aliases($root), fn (mixed $folder): bool => is_string($folder) && is_dir("$root/sites/$folder"));
    // One that this user may not enter is a site that fails, rather than none.
    $isSite = fn (string $name): bool => is_file("$root/sites/$name/settings.php") || (is_dir("$root/sites/$name") && !file_exists("$root/sites/$name/."));
    $folders = array_filter(preg_grep('/^[^.]/', @scandir("$root/sites") ?: []) ?: [], $isSite);
    usort($folders, fn (string $a, string $b): int => is_link("$root/sites/$a") <=> is_link("$root/sites/$b"));

    $names = $folderAt = [];
    $add = function (string $name, string $folder) use ($root, &$names, &$folderAt): void {
      $names[$folderAt[realpath("$root/sites/$folder") ?: $folder] ??= trim($folder, '/')][] = $name;
    };
    // A folder that is named as a host has the live address, and sites.php
    // those of its other environments.
    array_map(fn (string $folder) => $add(str_contains($folder, '.') && !isset($aliases[$folder]) ? $folder : '', $folder), $folders);
    array_map(fn (string|int $key, string $folder) => $add((string) $key, $folder), array_keys($aliases), $aliases);
    array_map($add, $folders, $folders);
    if (!in_array('default', $folders, TRUE)) {
      unset($names['default']);
    }
    return array_map(fn (array $list): array => array_values(array_unique(array_diff($list, ['']))), $names);
  }

  /**
   * Asks whether the nearest name was meant, or is empty if none is near.
   *
   * @phpstan-param array<array-key, list<string>> $folders
   */
  public static function guess(string $word, array $folders): string {
    $names = array_merge(...array_values($folders));
    $distances = array_map(fn (string $name): int => levenshtein(strtolower($word), strtolower($name)), $names);
    return $distances && min($distances) <= max(2, strlen($word) / 3) ? 'Did you mean ' . $names[array_search(min($distances), $distances, TRUE)] . '?' : '';
  }

  /**
   * The sites that fit some names, patterns and addresses.
   *
   * @phpstan-return array<array-key, \Drupal\drucron\Multisite\Site>
   */
  private static function named(string $root, string $typed, bool $strict): array {
    $words = preg_split('/[' . self::PADDING . ']+/u', $typed, flags: PREG_SPLIT_NO_EMPTY) ?: throw new InvalidValueException('Name the sites: all, names, patterns such as \'site*\', or @FILE.');
    $folders = self::folders($root);
    $sites = [];
    foreach ($words as $word) {
      $found = self::matching($root, $word, $folders);
      if (!$found && $strict) {
        throw new InvalidValueException(self::whyNone($root, $word, $folders));
      }
      $sites += $found;
    }
    return $sites;
  }

  /**
   * The sites that fit one word. A host that fits becomes the site's address.
   *
   * @phpstan-param array<array-key, list<string>> $folders
   * @phpstan-return array<array-key, \Drupal\drucron\Multisite\Site>
   */
  private static function matching(string $root, string $word, array $folders): array {
    $address = str_contains($word, '://') ? self::at($word) : NULL;
    if ($address) {
      $served = substr(Site::folderOf($root, $address->uri), strlen('sites/'));
      $fits = array_filter($folders, fn (array $names, string|int $folder): bool => $served === 'default'
        // Any mistyped address leads there too.
        ? $folder === 'default' && in_array(parse_url($address->uri, PHP_URL_HOST), $names, TRUE)
        : (string) $folder === $served || in_array($served, $names, TRUE), ARRAY_FILTER_USE_BOTH);
      return $fits ? [key($fits) => new Site((string) key($fits), 'sites/' . key($fits), $address->uri)] : [];
    }
    // In sites.php, the port comes first.
    $spellings = ['~^(\./)?sites/|/+$~i', '/^([^:]+):(\d+)$/', '/^all$/i'];
    $pattern = (string) preg_replace($spellings, ['', '$2.$1', '*'], $word);
    // phpcs:ignore Drupal.Functions.DiscouragedFunctions -- It is on every system that --sites works on.
    $fits = fn (string $name): bool => isset($folders[$pattern]) ? $name === $pattern : fnmatch($pattern, $name, FNM_CASEFOLD);
    $sites = [];
    foreach ($folders as $folder => $names) {
      $key = $fits((string) $folder) ? $names[0] : current(array_filter($names, $fits));
      if ($key !== FALSE) {
        $isAddress = filter_var($key, FILTER_VALIDATE_IP);
        $sites[$folder] = new Site((string) $folder, "sites/$folder", 'http://' . ($isAddress ?: preg_replace('/^(\d{2,5})\.(.+)$/', '$2:$1', $key)));
      }
    }
    return $sites;
  }

  /**
   * Says that a word fits no site, and which it may have meant.
   *
   * @phpstan-param array<array-key, list<string>> $folders
   */
  private static function whyNone(string $root, string $word, array $folders): string {
    if (!$folders) {
      return "No folder in $root/sites has a settings.php. If the sites are no folders, list their addresses in a file, and give that as @FILE.";
    }
    $word = mb_strimwidth((string) preg_replace('~(?<=://)[^/]*@~', '', $word), 0, 100, '...');
    return "There is no site \"$word\". " . (self::guess((string) preg_replace('~^\w+://~', '', $word), $folders)
      ?: 'Sites are named as in the folder sites, or in sites/sites.php. Put quotes around a pattern, and @ before a file.');
  }

  /**
   * The sites in a file of addresses.
   *
   * @phpstan-return array<array-key, \Drupal\drucron\Multisite\Site>
   */
  private static function listed(string $file): array {
    $text = is_dir($file) ? FALSE : @file_get_contents($file);
    if ($text === FALSE) {
      throw new InvalidValueException("The file $file cannot be read.");
    }
    if (!mb_check_encoding($text, 'UTF-8') || str_contains($text, "\0")) {
      throw new InvalidValueException("Save $file as UTF-8 text.");
    }
    $sites = [];
    foreach ((array) preg_split('/\R/u', $text) as $index => $line) {
      $line = self::trim((string) preg_replace('/#.*/', '', (string) $line));
      if ($line !== '') {
        $site = self::at($line) ?? throw new InvalidValueException(sprintf('Line %d of %s is not one address, such as https://example.com.', $index + 1, $file));
        $sites[$site->name] ??= $site;
      }
    }
    return $sites;
  }

  /**
   * The site at an address, or NULL if that is none.
   */
  private static function at(string $address): ?Site {
    if (!preg_match('~^(?:(https?)://)?([\w-]+(?:\.[\w-]+)*|\[[\da-f:]+\])\.?(?::(\d{1,5}))?((?:/[\w.%\~-]+)*?)(?:/index\.php)?/*$~iD', $address, $parts)) {
      return NULL;
    }
    $scheme = strtolower($parts[1]) ?: 'http';
    $name = strtolower($parts[2]) . (in_array("$scheme$parts[3]", [$scheme, 'http80', 'https443'], TRUE) ? '' : ":$parts[3]") . $parts[4];
    return new Site($name, NULL, "$scheme://$name");
  }

  /**
   * What sites.php says, given the variables that Drupal gives it.
   *
   * @phpstan-return array<mixed>
   */
  private static function aliases(string $app_root): array {
    $file = "$app_root/sites/sites.php";
    if (!is_file($file)) {
      return [];
    }
    // OPcache would not look at the file again during one command.
    function_exists('opcache_invalidate') && @opcache_invalidate($file, TRUE);
    $read = static function (array $given): array {
      extract($given);
      require "{$given['app_root']}/sites/sites.php";
      return (array) ($sites ?? []);
    };
    try {
      $request = Request::create('http://default/');
      $given = ['sites' => [], 'http_host' => 'default', 'script_name' => '/index.php'];
      return @$read(compact('app_root', 'request') + $given);
    }
    catch (\Throwable $error) {
      throw new InvalidValueException("$file has failed: {$error->getMessage()}");
    }
  }

  /**
   * Text without its padding.
   */
  private static function trim(string $text): string {
    return (string) preg_replace('/^[' . self::PADDING . ']+|[' . self::PADDING . ']+$/u', '', mb_scrub($text));
  }

}
