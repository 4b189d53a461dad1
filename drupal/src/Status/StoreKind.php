<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * How a queue is worked: Drucron\Store, for a PHP that may have no extension.
 */
enum StoreKind: string {

  case Native = 'native';
  case Portable = 'portable';

}
