pages:
  css:
    theme:
      css/pages.css: {}
