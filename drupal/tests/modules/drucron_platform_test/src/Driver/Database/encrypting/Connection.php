<?php

declare(strict_types=1);

namespace Drupal\drucron_platform_test\Driver\Database\encrypting;

use Drupal\mysql\Driver\Database\mysql\Connection as MysqlConnection;

/**
 * A driver that takes its CA from a setting of its own.
 */
final class Connection extends MysqlConnection {

  /**
   * {@inheritdoc}
   */
  public static function open(array &$connection_options = []) {
    $options = $connection_options;
    if (isset($options['trusted'])) {
      $options['pdo'][constant(PHP_VERSION_ID >= 80400 ? 'Pdo\Mysql::ATTR_SSL_CA' : 'PDO::MYSQL_ATTR_SSL_CA')] = $options['trusted'];
    }
    return parent::open($options);
  }

}
