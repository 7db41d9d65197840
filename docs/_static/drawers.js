// The theme's drawers are checkboxes, which know only Space. Enter works too, and Escape closes.
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches(".sidebar-toggle")) target.click();
  const open = document.querySelector(".sidebar-toggle:checked");
  if (key === "Escape" && open) {
    open.checked = false;
    open.focus();
  }
});
