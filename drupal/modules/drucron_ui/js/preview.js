/**
 * @file
 * Previews a schedule. Drupal's Ajax would disable the field meanwhile, which
 * takes its focus and leaves it out of a form that is sent at that moment.
 */

((Drupal, once) => {
  function watch(preview) {
    const form = preview.closest('form');
    let request;
    let timer;
    async function show() {
      request?.abort();
      request = new AbortController();
      const response = await fetch(preview.dataset.url, {
        method: 'POST',
        body: new FormData(form),
        signal: request.signal,
      });
      preview.innerHTML = response.ok ? await response.text() : '';
    }
    const showSoon = () => {
      clearTimeout(timer);
      timer = setTimeout(() => show().catch(() => {}), 200);
    };
    preview.parentElement.addEventListener('input', showSoon);
    preview.parentElement.addEventListener('change', showSoon);
    // After Back, the browser fills the fields in again without any event.
    window.addEventListener('pageshow', () => {
      if (performance.getEntriesByType('navigation')[0].type !== 'navigate') {
        setTimeout(() =>
          form.elements.kind.dispatchEvent(
            new Event('change', { bubbles: true }),
          ),
        );
      }
    });
  }

  Drupal.behaviors.drucronPreview = {
    attach(context) {
      once('drucron-preview', '#drucron-upcoming', context).forEach(watch);
    },
  };
})(Drupal, once);
