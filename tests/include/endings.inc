<?php

// One run, in which the hook "bad" or the item 2 ends in some way, and what must hold afterwards.

use Drucron\{Runner, RunReport, RunStatus};

const WHOLE_RUN = ['first', 'bad', 'last', 1, 2, 3, 'finish'];

/** Yields the job in which to end, with the options of the queue, after preparing the tables for it. */
function places(): Generator
{
    foreach ([['bad', 'native'], ['queue:q', 'native'], ['queue:q', 'portable']] as [$job, $store]) {
        start_case("$job, $store");
        enqueue([1, 2, 3]);
        yield $job => stores()[$store];
    }
}

function run_with(string $job, ?Closure $ending, array $options = [], ?Runner $runner = null): RunReport
{
    return ($runner ?? runner())->run(
        [hook('first'), hook('bad', $job === 'bad' ? $ending : null), hook('last')],
        [queue($job === 'bad' ? [] : [2 => $ending], ...$options + ['commitEach' => true])],
        finish(...),
    );
}

function notes_up_to(string $job): array
{
    return array_slice(WHOLE_RUN, 0, $job === 'bad' ? 2 : 5);
}

/** The next run does all the rest, and then the suspect, which it clears. */
function check_next_run(string $job, array $options, array $notes_first = [])
{
    has(run_with($job, null, $options), status: RunStatus::Completed);
    $rest = $job === 'bad' ? ['first', 'last', 1, 2, 3, 'finish', 'bad'] : ['first', 'bad', 'last', 'finish', 3, 2];
    same([...$notes_first, ...$rest], take_notes());
    same([], queued());
    same([], failures());
    nothing_is_locked();
}

function check_cleaned_up(string $job, string $error)
{
    same([...notes_up_to($job), "$job died"], take_notes());
    nothing_is_locked();
    same($job === 'bad' ? [1, 2, 3] : [2, 3], queued());
    same([], queued('expire <> 0'));
    // The item was not its process's first, so the death counts against the queue alone.
    same([[$job, '', 'suspect', 1, 1], ...$job === 'bad' ? [] : [[$job, id_of(2), 'suspect', 0, 0]]], failures());
    contains($error, value('SELECT error FROM drucron_failure'));
}

/** For an ending after which C still runs. Does not return: the last case is this process, for Valgrind to see. */
function check_orderly_death(Closure $ending, int $status, string $error)
{
    $quiet_ending = function () use ($ending) {
        ini_set('display_errors', '0');
        $ending();
    };
    foreach (UNDER_VALGRIND ? [] : places() as $job => $options) {
        same("exit $status", in_child(fn () => run_with($job, $quiet_ending, $options)));
        check_cleaned_up($job, $error);
        check_next_run($job, $options);

        // With no Connection, all of the clean-up is PHP code.
        if ($options) {
            enqueue([1, 2, 3]);
            same("exit $status", in_child(fn () => run_with($job, $quiet_ending, $options, runner(new PdoDatabase()))));
            check_cleaned_up($job, $error);
        }
    }

    start_case('this process');
    enqueue([1, 2, 3]);
    register_shutdown_function(function () use ($error) {
        check_cleaned_up('queue:q', $error);
        echo "done\n";
    });
    run_with('queue:q', $quiet_ending);
    complain('the run returned');
}

/** For an ending that leaves everything to the next run. */
function check_sudden_death(Closure $ending, string $expected)
{
    foreach (places() as $job => $options) {
        same($expected, in_child(fn () => run_with($job, $ending, $options)));
        same(notes_up_to($job), take_notes());
        same([$job], column('SELECT job FROM drucron_owner'));
        // Only its backend can free an item of the portable store.
        if ($options) {
            end_leases();
        }
        check_next_run($job, $options, ["$job died"]);
    }
}

/** For a run that will never go on, through no fault of its job. */
function check_abandoned(string $job)
{
    same(notes_up_to($job), take_notes());
    nothing_is_locked();
    same($job === 'bad' ? [1, 2, 3] : [2, 3], queued());
    same([], failures());
}

function check_undisturbed()
{
    same(WHOLE_RUN, take_notes());
    same([], queued());
    same([], failures());
    nothing_is_locked();
}
