// Undoes `_ext/widget_state.py`, so that host.js finds the state in its usual form.
{
  const script = document.querySelector('script[type="application/vnd.jupyter.widget-state+json"]');
  const { saved, pool } = JSON.parse(script.textContent);
  script.textContent = JSON.stringify(saved, (_, value) => pool[value?.pooled] ?? value);
}
