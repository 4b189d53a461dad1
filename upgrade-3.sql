-- Brings the tables of release 2 up to schema.sql, where the extension is used without Drupal.
-- On a Drupal site, the database updates do this.

ALTER TABLE drucron_failure
  ADD delays INT NOT NULL DEFAULT 0;

ALTER TABLE drucron_owner
  ADD doubted BIGINT NOT NULL DEFAULT 0,
  ADD lock_id VARCHAR(64);
