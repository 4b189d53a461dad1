<?php

declare(strict_types=1);

namespace Drupal\drucron_contrib_test\Plugin\Mail;

use Drupal\Core\Mail\Attribute\Mail;
use Drupal\Core\Mail\MailInterface;
use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\drucron_test\Script;
use Drupal\drucron_test\Stage;

/**
 * Plays the steps of the hook that is named as the recipient, or else "mail".
 */
#[Mail(id: 'scripted', label: new TranslatableMarkup('Scripted'))]
final class ScriptedMail implements MailInterface {

  /**
   * {@inheritdoc}
   */
  public function format(array $message): array {
    return ['body' => implode("\n", $message['body'])] + $message;
  }

  /**
   * {@inheritdoc}
   */
  public function mail(array $message): bool {
    $stage = Stage::current();
    (new Script($stage, 'mail', $message['to']))->play($stage->hook($message['to']) ?: $stage->hook('mail'));
    // The first and the last of the calls that the server refuses.
    [$from, $to] = $stage->hook('refused mails')['do'] ?? [1, 0];
    if ($to > 0 && ($call = count($stage->started('mail'))) >= $from && $call <= $to) {
      $stage->record('start', 'refused', $message['to']);
      return FALSE;
    }
    return !$stage->isCued("refuse {$message['to']}");
  }

}
