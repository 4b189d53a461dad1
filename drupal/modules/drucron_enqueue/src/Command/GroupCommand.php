<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Status\Words;
use Drupal\drucron_enqueue\Groups;
use Drupal\drucron_enqueue\GroupStatus;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;

/**
 * Closes or cancels a group.
 */
#[AsCommand(name: 'drucron:group', description: 'Close a group of items, or cancel it and discard those that wait.')]
final class GroupCommand extends DrucronCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('action', InputArgument::REQUIRED, 'close or cancel')
      ->addArgument('id', InputArgument::REQUIRED, 'The id of the group, as drucron:status shows it')
      ->addYesOption();
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $action = strtolower(InvalidValueException::unlessText($input->argument('action')));
    if (!in_array($action, ['close', 'cancel'], TRUE)) {
      throw new InvalidValueException("\"$action\" is no action. Use close or cancel.");
    }
    $typed = ltrim(InvalidValueException::unlessText($input->argument('id')), '#');
    $groups = $this->get(Groups::class);
    $row = ctype_digit($typed) ? $groups->find((int) $typed) : NULL;
    $group = $row === NULL ? throw new InvalidValueException("There is no group with the id \"$typed\". drucron:status lists the groups.") : $groups->progress((int) $typed);
    $name = "group $group->id, \"$group->label\"";
    if ($row->ended) {
      $output->line("The $name, has ended already.");
      return self::SUCCESS;
    }
    if ($action === 'cancel' && $group->waiting > 0 && !$output->confirm('Delete up to ' . Words::items($group->waiting) . " of the $name, for good?")) {
      return self::FAILURE;
    }
    $groups->$action($group->id);
    $this->log($done = GroupStatus::afterAction($groups->progress($group->id)));
    $output->line($done);
    return self::SUCCESS;
  }

}
