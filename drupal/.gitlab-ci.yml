# The pipeline of drupal.org, for this folder as a project of its own.
include:
  - project: $_GITLAB_TEMPLATES_REPO
    ref: $_GITLAB_TEMPLATES_REF
    file:
      - /includes/include.drupalci.main.yml
      - /includes/include.drupalci.variables.yml
      - /includes/include.drupalci.workflows.yml

variables:
  OPT_IN_TEST_NEXT_MINOR: '1'
  OPT_IN_TEST_NEXT_MAJOR: '1'
  # Its images lack the extension. The tests that need that run in drucron's own CI, and so does
  # PHPStan, which needs its stub.
  _PHPUNIT_EXTRA: '--filter=Unit'
  SKIP_PHPSTAN: '1'
  _CSPELL_WORDS: 'drucron'
