<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Controller;

use Drupal\Core\Controller\ControllerBase;
use Drupal\Core\Render\RendererInterface;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron_ui\Cells;
use Drupal\drucron_ui\JobChanges;
use Drupal\drucron_ui\ScheduleFields;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpFoundation\Response;
use Symfony\Component\HttpKernel\Exception\NotFoundHttpException;

/**
 * The preview of a schedule that is being entered. It changes nothing.
 */
final class PreviewController extends ControllerBase {

  public function __construct(
    private readonly JobRepository $jobs,
    private readonly JobSettings $settings,
    private readonly ScheduleFields $schedule,
    private readonly RendererInterface $renderer,
  ) {}

  /**
   * Answers the values of a job's form with a piece of HTML.
   */
  public function preview(string $job, Request $request): Response {
    $saved = $this->jobs->all()[Cells::fromPath($job)] ?? throw new NotFoundHttpException();
    $preview = $this->schedule->preview($saved, new JobChanges($this->settings, $saved, $request->request->all()));
    return new Response((string) $this->renderer->renderInIsolation($preview));
  }

}
