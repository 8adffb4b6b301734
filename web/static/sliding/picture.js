// The player's picture. It never leaves the browser.

const MOST_MB = 40;
const MOST_SIDE_PX = 1600;

/** A copy that is small enough to draw on every tile. */
export async function pictureFrom(file) {
  if (file.size > MOST_MB * 2 ** 20) throw new Error(`That file is over ${MOST_MB} MB. Try a smaller one.`);
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    await image.decode();
    const scale = MOST_SIDE_PX / Math.max(image.naturalWidth, image.naturalHeight);
    const canvas = document.createElement("canvas");
    canvas.width = Math.max(image.naturalWidth * scale, 1);
    canvas.height = Math.max(image.naturalHeight * scale, 1);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return await new Promise((resolve, reject) => canvas.toBlob((blob) => (blob ? resolve(blob) : reject())));
  } catch {
    throw new Error(`${file.name} is not a picture that this browser can show. Try a JPEG or a PNG.`);
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
