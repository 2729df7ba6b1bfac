FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:24-bookworm-slim
# For .doc, .xls and .ppt. Without LibreOffice they are refused, with advice on how to save them.
ARG WITH_LIBREOFFICE=no
RUN if [ "$WITH_LIBREOFFICE" = yes ]; then \
      apt-get update && apt-get install -y --no-install-recommends libreoffice-writer libreoffice-calc libreoffice-impress; \
    fi && rm -rf /var/lib/apt/lists/*
RUN --mount=from=build,source=/tmp,target=/packed \
    npm install --global --ignore-scripts /packed/blotter-a2a-*.tgz && npm cache clean --force && \
    install --directory --owner=node --group=node /var/lib/blotter
USER node
ENV NODE_ENV=production BLOTTER_HOST=0.0.0.0 BLOTTER_DATA_DIR=/var/lib/blotter BLOTTER_OPS_PORT=8411
EXPOSE 8410
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:8411/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["blotter"]
CMD ["start"]
