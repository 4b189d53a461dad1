services:
  _defaults:
    autowire: true

  Drupal\bookshop\Shop:
    tags:
      - { name: drucron.job, id: fetch_orders, method: fetchOrders, schedule: 20s }
      - { name: drucron.job, id: import_catalogue, method: importCatalogue, schedule: 5m }
  Drupal\bookshop\SearchIndex:
    tags:
      - { name: drucron.backlog, id: books }
