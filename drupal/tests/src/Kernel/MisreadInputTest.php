<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\Component\Serialization\Yaml;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Thresholds;
use Drupal\system\Access\CronAccessCheck;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use Symfony\Component\Filesystem\Filesystem;

// phpcs:disable DrupalPractice.Objects.StrictSchemaDisabled

/**
 * Tests that mistakes in a site's setup are read as meant, or are named.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class MisreadInputTest extends OperatorTestBase {

  /**
   * Mistyped keys are what is tested.
   *
   * @var bool
   */
  protected $strictConfigSchema = FALSE;

  /**
   * Configuration as people write it, and a wrong cron key.
   */
  public function testImportAndKey(): void {
    $this->setQueues(['a' => 15, 'b' => 15, 'c' => 15]);
    $this->config('system.site')->set('uuid', 'a site')->save();
    $this->copyConfig(\Drupal::service('config.storage'), $sync = \Drupal::service('config.storage.sync'));
    $sync->write('drucron.settings', Yaml::decode('{ native: off, max_deaths: five, slow_afer: 1s }'));
    $sync->write('drucron.jobs', Yaml::decode(<<<YAML
      jobs:
        system_cron: { enabled: no }
        drucron_test_cron: { enabled: Off }
        drucron_test_late_cron: { enabled: 'false' }
        'queue:drucron_test:a': { enabled: yes, commit_each: no, concurrency: '4' }
        'queue:drucron_test:b': { enbled: false, max_attempts: five }
        'queue:drucron_test:c': off
        system_corn: { enabled: false }
      YAML));
    $this->configImporter()->import();

    $jobs = \Drupal::service(JobRepository::class)->all();
    $off = array_keys(array_filter($jobs, fn ($job) => !$job->options->enabled));
    $this->assertEqualsCanonicalizing(['system_cron', 'drucron_test_cron', 'drucron_test_late_cron'], $off);
    $options = $jobs['queue:drucron_test:a']->options;
    $this->assertSame([FALSE, 4], [$options->commitEach, $options->concurrency]);
    $this->assertFalse(\Drupal::service(Thresholds::class)->allowsNative());

    $this->assertStringNotContainsString('wrong key', $this->findings());
    \Drupal::state()->set('system.cron_key', 'right');
    (new CronAccessCheck())->access('secret');
    $findings = $this->findings();
    $ofJobs = ['enbled: There is no such', 'max_attempts: It must', 'jobs.system_corn', 'test:c'];
    foreach ([...$ofJobs, 'setting max_deaths', 'setting slow_afer', 'wrong key'] as $cause) {
      $this->assertStringContainsString($cause, $findings);
    }
    $this->assertStringNotContainsString('secret', $findings);
  }

  /**
   * Root is warned of only where the files are another user's.
   */
  public function testRoot(): void {
    if (posix_geteuid() !== 0) {
      $this->markTestSkipped('Needs root.');
    }
    $this->setSetting('file_public_path', $files = "{$this->stage->directory}/files");
    mkdir($files);
    $this->cron();
    $this->assertStringNotContainsString('root', $this->findings());
    chown($files, 33);
    $this->cron();
    (new Filesystem())->remove($files);
    $this->assertStringContainsString('Jobs run as root', $this->findings());
    $this->assertStringContainsString('Jobs run as root', $this->log());
  }

  /**
   * The titles and causes of all findings.
   */
  private function findings(): string {
    return implode("\n", array_map(fn ($finding) => "$finding->title $finding->cause", \Drupal::service(Diagnosis::class)->all($this->read())));
  }

}
