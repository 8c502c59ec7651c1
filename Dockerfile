FROM node:24-bookworm-slim AS base
WORKDIR /app

# No install scripts: our own `prepare` builds, and no dependency needs one.
FROM base AS build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY nest-cli.json tsconfig.json ./
COPY src src
RUN npm run build

FROM base AS dependencies
COPY package.json package-lock.json ./
# Omitting optional packages too keeps out the compiler, an optional peer of a dependency.
RUN npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM base
ENV NODE_ENV=production HOST=0.0.0.0
# On a large host Node 24 takes 64, which adds about 60 MB to a busy replica and no speed.
ENV NODE_OPTIONS=--max-semi-space-size=32
# A volume mounted on /secrets takes its owner from here.
RUN ln -s /app/dist/cli.js /usr/local/bin/flash-sale && install -d -o node -g node /secrets
COPY --from=dependencies /app/node_modules node_modules
COPY package.json ./
COPY --from=build /app/dist dist
# The user `node`, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 3000
CMD ["flash-sale", "serve"]
