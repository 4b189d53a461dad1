-- The tables that the extension needs on MySQL or MariaDB when it is used without Drupal.
-- On a Drupal site, core makes the first two and the module the rest.

CREATE TABLE IF NOT EXISTS queue (
  item_id INT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(255) CHARACTER SET ascii NOT NULL DEFAULT '',
  data LONGBLOB,
  expire BIGINT NOT NULL DEFAULT 0,
  created BIGINT NOT NULL DEFAULT 0,
  KEY name_created (name, created),
  KEY expire (expire)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS semaphore (
  name VARCHAR(255) CHARACTER SET ascii NOT NULL PRIMARY KEY,
  value VARCHAR(255) CHARACTER SET ascii NOT NULL DEFAULT '',
  expire DOUBLE NOT NULL,
  KEY value (value),
  KEY expire (expire)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS drucron_owner (
  id VARCHAR(32) NOT NULL PRIMARY KEY,
  host VARCHAR(255) NOT NULL,
  pid BIGINT NOT NULL,
  started BIGINT NOT NULL,
  beat BIGINT NOT NULL,
  patience BIGINT NOT NULL,
  heartbeat SMALLINT NOT NULL DEFAULT 0,
  stopping SMALLINT NOT NULL DEFAULT 0,
  doubted BIGINT NOT NULL DEFAULT 0,
  rescuer VARCHAR(32),
  lock_id VARCHAR(64),
  run_lock SMALLINT,
  cron_lock SMALLINT NOT NULL DEFAULT 0,
  lock_until BIGINT NOT NULL DEFAULT 0,
  job VARCHAR(300),
  slot INT,
  job_since BIGINT NOT NULL DEFAULT 0,
  item VARCHAR(64),
  announced VARCHAR(64),
  fingerprint VARCHAR(64),
  fair SMALLINT NOT NULL DEFAULT 0,
  held_until BIGINT NOT NULL DEFAULT 0,
  since BIGINT NOT NULL,
  stack TEXT,
  memory BIGINT,
  fence BIGINT NOT NULL DEFAULT 0,
  lease BIGINT NOT NULL DEFAULT 0,
  batch TEXT,
  newest BIGINT NOT NULL DEFAULT 0,
  UNIQUE KEY run_lock (run_lock),
  UNIQUE KEY job_slot (job, slot),
  UNIQUE KEY job_item (job, announced)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS drucron_failure (
  job VARCHAR(300) NOT NULL,
  item VARCHAR(64) NOT NULL,
  fingerprint VARCHAR(64) NOT NULL DEFAULT '',
  state VARCHAR(16) NOT NULL,
  attempts INT NOT NULL DEFAULT 0,
  deaths INT NOT NULL DEFAULT 0,
  error TEXT,
  failed BIGINT NOT NULL,
  due BIGINT NOT NULL DEFAULT 0,
  witness VARCHAR(32),
  payload LONGBLOB,
  delays INT NOT NULL DEFAULT 0,
  conflicts INT NOT NULL DEFAULT 0,
  PRIMARY KEY (job, item)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS drucron_pace (
  job VARCHAR(300) NOT NULL PRIMARY KEY,
  next_start BIGINT NOT NULL DEFAULT 0,
  spacing BIGINT NOT NULL DEFAULT 0,
  suspended_until BIGINT NOT NULL DEFAULT 0,
  held_by VARCHAR(300)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS drucron_distinct (
  name VARCHAR(255) NOT NULL PRIMARY KEY,
  up_to BIGINT NOT NULL DEFAULT 0,
  created BIGINT NOT NULL DEFAULT 0,
  digest VARCHAR(16) NOT NULL,
  but MEDIUMTEXT,
  credit BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS drucron_witness (
  id VARCHAR(20) NOT NULL PRIMARY KEY
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS drucron_rotation (
  job VARCHAR(300) NOT NULL PRIMARY KEY,
  items MEDIUMTEXT,
  head_start BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS drucron_history (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  job VARCHAR(300) NOT NULL,
  started BIGINT NOT NULL DEFAULT 0,
  microseconds BIGINT NOT NULL DEFAULT 0,
  outcome VARCHAR(16) NOT NULL,
  error TEXT,
  stack TEXT,
  memory BIGINT NOT NULL DEFAULT 0,
  host VARCHAR(255) NOT NULL,
  store VARCHAR(16),
  succeeded BIGINT NOT NULL DEFAULT 0,
  failed BIGINT NOT NULL DEFAULT 0,
  postponed BIGINT NOT NULL DEFAULT 0,
  isolated BIGINT NOT NULL DEFAULT 0,
  messages MEDIUMTEXT,
  UNIQUE KEY job_started (job, started, id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
