<?php

declare(strict_types=1);

namespace Drupal\drucron_story_test\Plugin\Mail;

use Drupal\Core\Mail\Attribute\Mail;
use Drupal\Core\Mail\Plugin\Mail\PhpMail;
use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\drucron_story_test\Service;

/**
 * Calls the story's service for each reader.
 */
#[Mail(id: 'story', label: new TranslatableMarkup('Story'))]
final class StoryMail extends PhpMail {

  /**
   * {@inheritdoc}
   */
  public function mail(array $message): bool {
    return (bool) Service::call('simplenews', [strtok($message['to'], '@')]);
  }

}
