// Dates as the person's own clock has them. The server speaks in instants.

const padded = (number, width = 2) => String(number).padStart(width, "0");

export function day(instant) {
  const date = new Date(instant);
  return `${padded(date.getFullYear(), 4)}-${padded(date.getMonth() + 1)}-${padded(date.getDate())}`;
}

export function minute(instant) {
  const date = new Date(instant);
  return `${day(date)} ${padded(date.getHours())}:${padded(date.getMinutes())}`;
}

export const today = () => day(new Date());
export const startOf = (date) => (date ? new Date(`${date}T00:00:00`).toISOString() : null);
export const endOf = (date) => (date ? new Date(`${date}T23:59:59.999`).toISOString() : null);
