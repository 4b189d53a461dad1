<?php

declare(strict_types=1);

namespace Drupal\drucron_migrate_test\Plugin\migrate\source;

use Drupal\Core\Database\Query\SelectInterface;
use Drupal\migrate\Attribute\MigrateSource;
use Drupal\migrate\Plugin\migrate\source\SqlBase;
use Drupal\migrate\Row;

/**
 * The rows of the table that Rows makes.
 *
 * @MigrateSource(id = "drucron_test_rows")
 */
#[MigrateSource('drucron_test_rows')]
final class RowSource extends SqlBase {

  /**
   * {@inheritdoc}
   */
  public function query(): SelectInterface {
    return $this->select('drucron_test_rows', 'r')->fields('r')->orderBy('changed')->orderBy('id');
  }

  /**
   * {@inheritdoc}
   */
  public function prepareRow(Row $row): bool {
    $isReadable = (int) $row->getSourceProperty('id') !== ($this->configuration['unreadable_row'] ?? NULL);
    return $isReadable ? parent::prepareRow($row) : throw new \RuntimeException('The source is out of reach.');
  }

  /**
   * {@inheritdoc}
   */
  public function fields(): array {
    return ['id' => 'Id', 'changed' => 'Time'];
  }

  /**
   * {@inheritdoc}
   */
  public function getIds(): array {
    return ['id' => ['type' => 'integer']];
  }

}
