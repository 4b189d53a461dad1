-- Brings the tables of release 2 up to schema.sql, where the extension is used without Drupal.
-- On a Drupal site, the database updates do this.

ALTER TABLE drucron_failure
  DROP KEY item,
  ADD delays INT NOT NULL DEFAULT 0,
  ADD conflicts INT NOT NULL DEFAULT 0;

ALTER TABLE drucron_history
  ADD isolated BIGINT NOT NULL DEFAULT 0;

CREATE TABLE IF NOT EXISTS drucron_distinct (
  name VARCHAR(255) NOT NULL PRIMARY KEY,
  up_to BIGINT NOT NULL DEFAULT 0,
  created BIGINT NOT NULL DEFAULT 0,
  digest VARCHAR(16) NOT NULL,
  but MEDIUMTEXT,
  credit BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS drucron_rotation (
  job VARCHAR(300) NOT NULL PRIMARY KEY,
  items MEDIUMTEXT,
  head_start BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

ALTER TABLE drucron_owner
  ADD doubted BIGINT NOT NULL DEFAULT 0,
  ADD lock_id VARCHAR(64);

ALTER TABLE drucron_pace
  CHANGE slot next_start BIGINT NOT NULL DEFAULT 0,
  ADD spacing BIGINT NOT NULL DEFAULT 0,
  ADD suspended_until BIGINT NOT NULL DEFAULT 0,
  ADD held_by VARCHAR(300);
