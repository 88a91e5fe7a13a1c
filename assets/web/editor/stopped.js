// Shows the draft that this tab had, after a reload at the address of an editor that has stopped.
{
  const text = sessionStorage.getItem("openagent:draft");
  const [kept, rescue, draft] = ["kept", "rescue", "draft"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
  kept.hidden = !text;
  draft.textContent = text;
  rescue.setAttribute("href", URL.createObjectURL(new Blob([text ?? ""])));
}
