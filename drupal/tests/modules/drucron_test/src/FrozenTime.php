<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

use Drupal\Component\Datetime\TimeInterface;

/**
 * A clock that moves only when the test moves it.
 */
final class FrozenTime implements TimeInterface {

  /**
   * The Unix time.
   */
  public int $now = 1800000000;

  /**
   * {@inheritdoc}
   */
  public function getRequestTime(): int {
    return $this->now;
  }

  /**
   * {@inheritdoc}
   */
  public function getRequestMicroTime(): float {
    return $this->now;
  }

  /**
   * {@inheritdoc}
   */
  public function getCurrentTime(): int {
    return $this->now;
  }

  /**
   * {@inheritdoc}
   */
  public function getCurrentMicroTime(): float {
    return $this->now;
  }

}
