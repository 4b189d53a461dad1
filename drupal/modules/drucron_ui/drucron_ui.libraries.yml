pages:
  css:
    theme:
      css/pages.css: {}

follow:
  js:
    js/follow.js: {}
  dependencies:
    - core/drupal
    - core/once

preview:
  js:
    js/preview.js: {}
  dependencies:
    - core/drupal
    - core/once
