--TEST--
A turn that begins just before a hook holds its queue leaves that hook's item alone
--EXTENSIONS--
drucron
pdo_mysql
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
?>
--FILE--
<?php
use Drucron\Item;

require __DIR__ . '/include/setup.inc';

$backend = new class () extends TableBackend {
    public bool $meetsHook = true;

    public function claim(int $lease): ?Item
    {
        if ($this->meetsHook) {
            $now = 'UNIX_TIMESTAMP() * 1000';
            sql("INSERT INTO drucron_owner (id, host, pid, started, beat, since, patience, job, job_since) VALUES ('other', '', 1, 0, $now, $now, 900000, 'hook', $now)");
            sql("REPLACE INTO drucron_pace (job, held_by) VALUES ('queue:q', 'hook')");
            enqueue(['of hook']);
            $this->meetsHook = false;
        }
        return parent::claim($lease);
    }
};

runner()->drain(queue(backend: $backend, native: false, budget: 0.2));
same([[], ['of hook']], [take_notes(), queued('expire = 0')]);

sql("DELETE FROM drucron_owner WHERE id = 'other'");
runner()->drain(queue(backend: $backend, native: false));
same([['of hook'], []], [take_notes(), queued()]);

echo "done\n";
?>
--EXPECT--
done
