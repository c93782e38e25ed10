import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

export default defineConfig({
  resolve: {
    alias: { '@api': fileURLToPath(new URL('generated/faultline/v1', import.meta.url)) },
  },
  build: {
    target: 'es2022',
    modulePreload: false,
    // The programs embed the files by these names.
    rollupOptions: { output: { entryFileNames: 'console.js', assetFileNames: 'console[extname]' } },
  },
});
