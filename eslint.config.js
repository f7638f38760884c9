import js from '@eslint/js';
import globals from 'globals';

export default [
    js.configs.recommended,
    {
        languageOptions: { globals: globals.browser },
        rules: {
            eqeqeq: 'error',
            'max-len': ['error', 120],
            'no-var': 'error',
            'prefer-const': 'error',
            // Names from maps must stay text.
            'no-restricted-properties': [
                'error',
                ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property })),
            ],
        },
    },
    { files: ['apps/viewer/page/bundle.js', 'bench/**', 'tests/**'], languageOptions: { globals: globals.node } },
];
