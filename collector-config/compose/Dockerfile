FROM node:24-slim AS build
WORKDIR /app
COPY . .
RUN npm ci && npm pack --ignore-scripts

FROM node:24-slim
COPY --from=build /app/spangate-*.tgz /tmp/spangate.tgz
RUN npm install --global /tmp/spangate.tgz && install --directory --owner=node --group=node /data
USER node
ENTRYPOINT ["spangate"]
