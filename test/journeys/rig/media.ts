import sharp from 'sharp';

/** Only its container is real. */
export const RECORDING = {
  name: 'voice-message.ogg',
  content: Buffer.from(`OggS\0\x02${'\0'.repeat(22)}OpusHead`, 'latin1'),
};

export const WHITEBOARD = {
  name: 'whiteboard.png',
  content: await sharp({ create: { width: 64, height: 48, channels: 3, background: 'white' } })
    .png()
    .toBuffer(),
};

export const SLIDES = {
  name: 'talk.pptx',
  content: Buffer.from('PK\x03\x04\x14\0[Content_Types].xml', 'latin1'),
};
