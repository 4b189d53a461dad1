services:
  _defaults:
    autowire: true

  Drupal\drucron_ui\Charts: ~
  Drupal\drucron_ui\Timeline: ~
